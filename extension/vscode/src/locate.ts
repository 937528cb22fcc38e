import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as vscode from "vscode";
import { selectedInterpreter } from "./interpreter";
import { commandLine, messageOf, type Program, pythonOf, versionOf } from "./programs";

export interface Server extends Program {
  version: string;
}

/** With -P, a file in the workspace cannot shadow a module that the server imports. */
function serverIn(python: string): Program {
  return { command: python, args: ["-P", "-m", "cvlint_server"] };
}

async function probe(program: Program): Promise<Server> {
  const version = /^cvlint-server (\S+)$/m.exec(await versionOf(program))?.[1];
  if (version === undefined) {
    throw new Error("it is not cvlint-server");
  }
  return { ...program, version };
}

async function configuredServer(setting: string, folder: string): Promise<Server> {
  const path = setting.replace(/^~(?=[/\\])/, homedir).replace("${workspaceFolder}", () => folder);
  const command = /[/\\]/.test(path) ? resolve(folder, path) : path;
  try {
    return await probe({ command, args: [] });
  } catch (error) {
    throw new Error(`the setting cvlint.path names ${command}: ${messageOf(error)}`);
  }
}

/**
 * The first server that answers `--version`. Asking first spares the user a string of crash
 * messages. A path in the settings is never passed over: if it does not work, this throws.
 */
export async function locateServer(
  privateEnvironment: string,
  log: vscode.LogOutputChannel,
): Promise<Server | undefined> {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const setting = vscode.workspace.getConfiguration("cvlint").get<string>("path", "");
  if (setting) {
    return configuredServer(setting, folders[0] ?? homedir());
  }
  const interpreter = await selectedInterpreter();
  const candidates = [
    ...(interpreter === undefined ? [] : [serverIn(interpreter)]),
    ...folders.map((folder) => serverIn(pythonOf(join(folder, ".venv")))),
    { command: "cvlint-server", args: [] },
    serverIn(pythonOf(privateEnvironment)),
  ];
  for (const candidate of candidates) {
    try {
      return await probe(candidate);
    } catch (error) {
      log.info(`Passed over ${commandLine(candidate)}: ${messageOf(error)}`);
    }
  }
  return undefined;
}
