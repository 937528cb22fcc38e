import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import { installBundledServer, privateEnvironment } from "./install";
import { locateServer, type Server } from "./locate";
import { commandLine, messageOf } from "./programs";
import type { Status } from "./status";

const PYTHON_DOCUMENTS = ["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({
  scheme,
  language: "python",
}));

function isOn(setting: "enable" | "showFitCounts"): boolean {
  return vscode.workspace.getConfiguration("cvlint").get(setting, true);
}

/** Finds, installs, starts and stops the server, one thing at a time. */
export class Supervisor {
  private client: LanguageClient | undefined;
  private queue = Promise.resolve();
  private hasOfferedInstall = false;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly status: Status,
  ) {}

  restart(): Promise<void> {
    return this.enqueue("cvlint could not start", async () => {
      await this.stop();
      await this.start();
    });
  }

  install(): Promise<void> {
    return this.enqueue("cvlint could not install its server", async () => {
      await this.stop();
      this.status.set("busy", "cvlint is installing its server");
      await installBundledServer(this.context, this.log);
      await this.start();
    });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that does not answer is ended by the client, which then throws.
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(messageOf(error));
    });
  }

  private enqueue(failure: string, job: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(job).catch((error: unknown) => {
      void this.reportFailure(`${failure}: ${messageOf(error)}`);
    });
    return this.queue;
  }

  private async reportFailure(message: string): Promise<void> {
    this.log.error(message);
    this.status.set("failed", `${message}\nClick to try again.`);
    // The next attempt starts from the offer again.
    this.hasOfferedInstall = false;
    if (await vscode.window.showErrorMessage(message, "Show Output")) {
      this.log.show();
    }
  }

  private async start(): Promise<void> {
    if (!isOn("enable")) {
      this.status.set("off", "cvlint is switched off by the setting cvlint.enable");
      return;
    }
    this.status.set("busy", "cvlint is starting");
    const server = await locateServer(privateEnvironment(this.context), this.log);
    if (server === undefined) {
      this.status.set("missing", "cvlint found no server. Click to install the bundled one.");
      void this.offerInstall();
      return;
    }
    this.log.info(`Starting ${commandLine(server)}, version ${server.version}`);
    this.client = this.createClient(server);
    await this.client.start();
  }

  private async offerInstall(): Promise<void> {
    if (this.hasOfferedInstall) {
      return;
    }
    this.hasOfferedInstall = true;
    const offer =
      "cvlint needs its server. Install it in a private environment? " +
      "pip will download its dependencies, and your own environments stay as they are.";
    if (await vscode.window.showInformationMessage(offer, "Install")) {
      await this.install();
    }
  }

  private createClient({ command, args, version }: Server): LanguageClient {
    const client = new LanguageClient(
      "cvlint",
      "cvlint",
      { command, args },
      {
        documentSelector: PYTHON_DOCUMENTS,
        outputChannel: this.log,
        middleware: {
          provideInlayHints: (document, range, token, next) =>
            isOn("showFitCounts") ? next(document, range, token) : [],
        },
      },
    );
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) {
        return;
      }
      if (newState === State.Running) {
        this.status.set("running", `cvlint ${version} is running: ${command}`);
      } else if (newState === State.Starting) {
        this.status.set("busy", "cvlint is starting");
      } else {
        this.status.set("failed", "cvlint's server has stopped. Click to restart it.");
      }
    });
    return client;
  }
}
