import type {
  CodeAction,
  CodeActionParams,
  Location,
  TextDocumentEdit,
  TextEdit
} from 'vscode-languageserver-protocol';

import type { ActionData } from '../../../protocol';
import type { SyncedDocument } from './document';
import type { Finding, Source } from './source';
import type { UndoStep } from './undo';

const STALE = 'The code has changed since this fix was offered, so it was not applied.';

export interface Fix extends Partial<ActionData> {
  title: string;
  /** Set if the finding has no fix, and this only says why. */
  obstacle?: string;
  /** Makes all of its edits, or none and throws an error that says why. */
  apply(): AppliedFix;
}

export interface AppliedFix {
  /** The first edit in each source that changed, in the order of the file. */
  places: { index: number; location: Location }[];
  step: UndoStep;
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
  const asked = document.syncedState();
  const actions = await document.connection.request<CodeAction[] | null>(
    'textDocument/codeAction',
    params
  );
  return (actions ?? []).filter(isWanted).map(({ title, edit, data, disabled }) => ({
    ...(data as ActionData | undefined),
    title,
    obstacle: disabled?.reason,
    apply() {
      if (document.syncedState() !== asked) {
        throw new Error(STALE);
      }
      return applyChanges(document, (edit?.documentChanges ?? []) as TextDocumentEdit[]);
    }
  }));
}

function applyChanges(document: SyncedDocument, changes: TextDocumentEdit[]): AppliedFix {
  const edits = new Map(
    changes.map(change => [targetOf(document, change), change.edits as TextEdit[]])
  );
  const places = document.sources.flatMap((source, index) => {
    const range = edits.get(source)?.[0]?.range;
    return range ? [{ index, location: { uri: source.uri, range } }] : [];
  });
  return { places, step: document.apply(edits) };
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
