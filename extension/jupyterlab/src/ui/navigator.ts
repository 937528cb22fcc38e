import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { CodeEditor } from '@jupyterlab/codeeditor';
import type { IDocumentWidget } from '@jupyterlab/docregistry';
import { FileEditor } from '@jupyterlab/fileeditor';
import { NotebookPanel } from '@jupyterlab/notebook';
import type { Position } from 'vscode-languageserver-protocol';

import type { SyncedDocument } from '../lsp/document';
import type { Finding, Source } from '../lsp/source';
import type { Workspace } from '../lsp/workspace';

/** Knows which file and line the user is on, and takes them to another place. */
export class Navigator {
  constructor(
    private readonly shell: JupyterFrontEnd.IShell,
    readonly workspace: Workspace
  ) {}

  get document(): SyncedDocument | undefined {
    const widget = this.shell.currentWidget as IDocumentWidget | null;
    const document = widget ? this.workspace.documentOf(widget.context) : undefined;
    return document?.isLinted ? document : undefined;
  }

  get editor(): CodeEditor.IEditor | undefined {
    const widget = this.shell.currentWidget;
    if (widget instanceof NotebookPanel) {
      return widget.content.activeCell?.editor ?? undefined;
    }
    const content = (widget as IDocumentWidget | null)?.content;
    return content instanceof FileEditor ? content.editor : undefined;
  }

  /** Calls back whenever what is shown about the current file may be out of date. */
  watch(callback: () => void): void {
    this.shell.currentChanged?.connect(callback);
    this.workspace.changed.connect(callback);
    this.workspace.connection.stateChanged.connect(callback);
  }

  findingsOnCursorLine(): Finding[] {
    const { editor, document } = this;
    if (!editor || !document) {
      return [];
    }
    const { line } = editor.getCursorPosition();
    return document.findings.filter(
      ({ source, diagnostic: { range } }) =>
        source.model === editor.model && range.start.line <= line && line <= range.end.line
    );
  }

  /** The first finding after the cursor, or else the first of the file. */
  nextFinding(): Finding | undefined {
    const { editor, document } = this;
    if (!editor || !document) {
      return undefined;
    }
    const cursor = editor.getCursorPosition();
    const cell = document.sources.findIndex(source => source.model === editor.model);
    const next = document.findings.find(({ source, diagnostic: { range } }) => {
      const { line, character } = range.start;
      const cellsAhead = document.sources.indexOf(source) - cell;
      return (cellsAhead || line - cursor.line || character - cursor.column) > 0;
    });
    return next ?? document.findings[0];
  }

  /** Puts the cursor at a place in the current file. */
  async reveal(source: Source, position: Position): Promise<void> {
    const widget = this.shell.currentWidget;
    if (widget instanceof NotebookPanel) {
      const notebook = widget.content;
      const index = notebook.widgets.findIndex(cell => cell.model === source.model);
      const cell = notebook.widgets[index];
      if (!cell) {
        return;
      }
      notebook.deselectAll();
      notebook.activeCellIndex = index;
      cell.inputHidden = false;
      // Already now, for a key that is pressed while the notebook scrolls.
      this.moveCursor(source, position);
      await notebook.scrollToItem(index, 'smart');
      // A cell gets its editor when it is first shown.
      await cell.ready;
      notebook.mode = 'edit';
    }
    this.moveCursor(source, position);
  }

  private moveCursor(source: Source, { line, character }: Position): void {
    const { editor } = this;
    if (editor?.model === source.model && line < editor.lineCount) {
      editor.focus();
      editor.setCursorPosition({ line, column: character });
    }
  }
}
