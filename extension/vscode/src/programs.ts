import { execFile } from "node:child_process";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Program {
  command: string;
  args: string[];
}

export const ON_WINDOWS = process.platform === "win32";

/** How long a program may take to say which version it is, on a busy machine. */
const PROBE_TIMEOUT_MS = 60_000;

export function pythonOf(environment: string): string {
  return ON_WINDOWS
    ? join(environment, "Scripts", "python.exe")
    : join(environment, "bin", "python");
}

export function commandLine({ command, args }: Program): string {
  return [command, ...args].join(" ");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs a program without a shell and returns its output, or throws with its error output. */
export function run(program: Program, args: string[], signal: AbortSignal): Promise<string> {
  // Run outside the workspace, whose files could shadow the program or one of its modules.
  const options = { cwd: tmpdir(), signal, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile(program.command, [...program.args, ...args], options, (error, stdout, stderr) => {
      if (error === null) {
        resolve(stdout.trim());
      } else if (error.code === "ENOENT") {
        reject(new Error("no such program"));
      } else {
        reject(new Error(stderr.trim() || stdout.trim() || error.message));
      }
    });
  });
}

export function versionOf(program: Program): Promise<string> {
  return run(program, ["--version"], AbortSignal.timeout(PROBE_TIMEOUT_MS));
}
