import * as vscode from "vscode";
import { applySafeFixes } from "./fixAll";
import { onInterpreterChange } from "./interpreter";
import { Status } from "./status";
import { Supervisor } from "./supervisor";

const RESTARTING_SETTINGS = ["cvlint.enable", "cvlint.path", "cvlint.showFitCounts"];

let supervisor: Supervisor | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("cvlint", { log: true });
  supervisor = new Supervisor(context, log, new Status(context.subscriptions));
  const restart = () => supervisor?.restart();
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("cvlint.fixAll", applySafeFixes),
    vscode.commands.registerCommand("cvlint.restart", restart),
    vscode.commands.registerCommand("cvlint.install", () => supervisor?.install()),
    vscode.commands.registerCommand("cvlint.showOutput", () => {
      log.show();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (RESTARTING_SETTINGS.some((setting) => change.affectsConfiguration(setting))) {
        void restart();
      }
    }),
  );
  void onInterpreterChange(restart, context.subscriptions);
  void restart();
}

export async function deactivate(): Promise<void> {
  await supervisor?.stop();
}
