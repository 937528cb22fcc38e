import type {
  CodeAction,
  CodeActionParams,
  TextDocumentEdit,
  TextEdit
} from 'vscode-languageserver-protocol';

import type { SyncedDocument } from './document';
import type { Finding, Source } from './source';

const STALE = 'The code has changed since this fix was offered, so it was not applied.';

export interface Fix {
  title: string;
  /** Makes all of its edits, or none and throws an error that says why. */
  apply(): void;
}

export function quickFixes(document: SyncedDocument, finding: Finding): Promise<Fix[]> {
  const { source, diagnostic } = finding;
  return requestFixes(
    document,
    {
      textDocument: { uri: source.uri },
      range: diagnostic.range,
      context: { diagnostics: [diagnostic], only: ['quickfix'] }
    },
    // Findings can overlap.
    action => action.diagnostics?.some(({ code }) => code === diagnostic.code) ?? false
  );
}

/** All the safe fixes of a file as one, if it has any. */
export async function fixAll(document: SyncedDocument): Promise<Fix | undefined> {
  // The server answers for a whole notebook on its first code cell.
  const first = document.sources.find(source => source.isCode);
  if (!first) {
    return undefined;
  }
  const start = { line: 0, character: 0 };
  const [fix] = await requestFixes(document, {
    textDocument: { uri: first.uri },
    range: { start, end: start },
    context: { diagnostics: [], only: ['source.fixAll.cvlint'] }
  });
  return fix;
}

async function requestFixes(
  document: SyncedDocument,
  params: CodeActionParams,
  isWanted: (action: CodeAction) => boolean = () => true
): Promise<Fix[]> {
  const asked = syncedState(document);
  const actions = await document.connection.request<CodeAction[] | null>(
    'textDocument/codeAction',
    params
  );
  return (actions ?? []).filter(isWanted).map(({ title, edit }) => ({
    title,
    apply() {
      const changes = (edit?.documentChanges ?? []) as TextDocumentEdit[];
      if (syncedState(document) !== asked) {
        throw new Error(STALE);
      }
      const targets = changes.map(change => ({ source: targetOf(document, change), ...change }));
      targets.forEach(({ source, edits }) => document.edit(source, edits as TextEdit[]));
    }
  }));
}

/** Brings the server up to date. The result differs after any edit, in any cell. */
function syncedState(document: SyncedDocument): string {
  document.sync();
  return document.sources.map(({ uri, version }) => `${uri} ${version}`).join('\n');
}

function targetOf(document: SyncedDocument, { textDocument }: TextDocumentEdit): Source {
  const source = document.sources.find(({ uri }) => uri === textDocument.uri);
  if (source?.version !== textDocument.version) {
    throw new Error(STALE);
  }
  const obstacle = document.obstacleToEditing(source);
  if (obstacle) {
    throw new Error(`This fix would change ${obstacle}, so it was not applied.`);
  }
  return source;
}
