import * as vscode from "vscode";

const LOOKS = {
  busy: { icon: "loading~spin", command: "cvlint.showOutput" },
  running: { icon: "check", command: "cvlint.showOutput" },
  off: { icon: "circle-slash", command: "cvlint.showOutput" },
  missing: { icon: "cloud-download", command: "cvlint.install" },
  failed: { icon: "warning", command: "cvlint.restart" },
};

/** The status bar item. It shows only beside Python code. */
export class Status {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Right,
  );

  constructor(subscriptions: vscode.ExtensionContext["subscriptions"]) {
    this.item.name = "cvlint";
    const follow = () => {
      const language = vscode.window.activeTextEditor?.document.languageId;
      if (language === "python" || vscode.window.activeNotebookEditor) {
        this.item.show();
      } else {
        this.item.hide();
      }
    };
    subscriptions.push(
      this.item,
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeActiveNotebookEditor(follow),
      vscode.workspace.onDidOpenTextDocument(follow),
    );
    follow();
  }

  set(state: keyof typeof LOOKS, tooltip: string): void {
    this.item.text = `$(${LOOKS[state].icon}) cvlint`;
    this.item.command = LOOKS[state].command;
    this.item.tooltip = tooltip;
  }
}
