from cvlint_server.main import main

main()
