// cvlint's extensions of the protocol, which docs/editors.md describes.
import * as vscode from "vscode";
import type { StaticFeature } from "vscode-languageclient/node";
import type { ActionData } from "../../protocol";

export type { Gap, Plan, Status as Report } from "../../protocol";

export type QuickFix = vscode.CodeAction & { data?: ActionData };

export const EXTENSIONS: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { cvlint: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** The script or notebook in front, by the URI that the server knows. */
export function activeUri(): string | undefined {
  const script = vscode.window.activeTextEditor?.document;
  const notebook = vscode.window.activeNotebookEditor?.notebook;
  return (notebook ?? (script?.languageId === "python" ? script : undefined))?.uri.toString();
}
