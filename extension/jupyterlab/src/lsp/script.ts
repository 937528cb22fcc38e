import type { CodeEditor } from '@jupyterlab/codeeditor';
import type { DocumentRegistry } from '@jupyterlab/docregistry';

import type { Connection } from './connection';
import { SyncedDocument } from './document';
import { Source } from './source';

/** A file in the text editor, sent with `textDocument/*`. */
export class SyncedScript extends SyncedDocument {
  constructor(
    context: DocumentRegistry.Context,
    connection: Connection,
    private readonly model: CodeEditor.IModel
  ) {
    super(context, connection);
    // The name tells the language, so the server can start while the file is fetched and drawn.
    if (this.isPython) {
      connection.start();
    }
  }

  protected get isPython(): boolean {
    return this.context.path.endsWith('.py');
  }

  describe(_: Source, line: number): string {
    return `line ${line + 1}`;
  }

  obstacleToEditing(source: Source): string | undefined {
    if (this.context.model.readOnly) {
      return 'read-only code';
    }
    return source.isGarbledByEdits ? 'a file with mixed line ends' : undefined;
  }

  protected sendOpen(uri: string): void {
    const source = new Source(uri, this.model);
    this.connection.notify('textDocument/didOpen', { textDocument: source.item });
    this.setSources([source]);
  }

  protected sendChanges(): void {
    for (const source of this.sources.filter(source => source.isBehind)) {
      const { document: textDocument, changes: contentChanges } = source.catchUp();
      this.connection.notify('textDocument/didChange', { textDocument, contentChanges });
    }
  }

  protected sendClose(uri: string): void {
    this.connection.notify('textDocument/didClose', { textDocument: { uri } });
  }
}
