import type { DocumentRegistry } from '@jupyterlab/docregistry';
import { Signal } from '@lumino/signaling';
import type { PublishDiagnosticsParams } from 'vscode-languageserver-protocol';

import type { Status } from '../../../protocol';
import type { Connection } from './connection';
import type { SyncedDocument } from './document';
import { requestPlans } from './plans';
import type { Source } from './source';

/** This tab's open files, and what the server has found in them. */
export class Workspace {
  /** The findings of one source changed, or something about a whole file did. */
  readonly changed = new Signal<this, Source | undefined>(this);

  // By context, which all views of one file share.
  private readonly documents = new Map<DocumentRegistry.Context, SyncedDocument>();

  constructor(readonly connection: Connection) {
    connection.notified.connect((_, { method, params }) => {
      if (method === 'textDocument/publishDiagnostics') {
        this.receive(params as PublishDiagnosticsParams);
      } else if (method === 'cvlint/status') {
        void this.receiveStatus(params as Status);
      }
    });
    // The process outlives this tab if another is open.
    window.addEventListener('pagehide', () => this.documents.forEach(each => each.close()));
  }

  track(context: DocumentRegistry.Context, create: () => SyncedDocument): void {
    if (this.documents.has(context)) {
      return;
    }
    const document = create();
    this.documents.set(context, document);
    document.sourcesChanged.connect(() => this.changed.emit(undefined));
    context.disposed.connect(() => {
      this.documents.delete(context);
      document.dispose();
    });
  }

  documentOf(context: DocumentRegistry.Context): SyncedDocument | undefined {
    return this.documents.get(context);
  }

  find(test: (source: Source) => boolean) {
    for (const document of this.documents.values()) {
      const source = document.sources.find(test);
      if (source) {
        return { document, source };
      }
    }
    return undefined;
  }

  private receive({ uri, version, diagnostics }: PublishDiagnosticsParams): void {
    const { document, source } = this.find(source => source.uri === uri) ?? {};
    document?.sync();
    // Positions in an older text would be wrong, and the answer for the new one is on its way.
    if (source && source.version === version) {
      source.diagnostics = diagnostics;
      this.changed.emit(source);
    }
  }

  /** A status comes once typing pauses, which is also the time to count the fits. */
  private async receiveStatus(status: Status): Promise<void> {
    const document = [...this.documents.values()].find(({ uri }) => uri === status.uri);
    if (!document) {
      return;
    }
    document.status = status;
    this.changed.emit(undefined);
    const asked = document.syncedState();
    // If the connection is lost, the status bar says so.
    const plans = await requestPlans(this.connection, status.uri).catch(() => null);
    if (plans && document.syncedState() === asked) {
      document.plans = plans;
      this.changed.emit(undefined);
    }
  }
}
