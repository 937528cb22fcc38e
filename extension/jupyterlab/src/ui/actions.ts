import { NotebookPanel } from '@jupyterlab/notebook';
import type { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import type { Location, Position } from 'vscode-languageserver-protocol';

import type { RulePage } from '../../../protocol';
import type { SyncedDocument } from '../lsp/document';
import { type Fix, quickFixes } from '../lsp/fixes';
import { requestPlans } from '../lsp/plans';
import { type Finding, locationOf } from '../lsp/source';
import type { ChangedCells } from './changes';
import { confirmFix, showPlans, showRulePage } from './dialogs';
import type { Navigator } from './navigator';
import { tell } from './notices';

/** A button in a tooltip, or an entry of the menu. Without `run`, it only says something. */
export interface Choice {
  kind: 'fix' | 'unsafe' | 'no-fix' | 'explain' | 'ignore';
  label: string;
  run?: () => Promise<void>;
}

/** What the user can ask for, wherever they ask for it. */
export class Actions {
  constructor(
    readonly navigator: Navigator,
    readonly changedCells: ChangedCells,
    private readonly renderers: IRenderMimeRegistry
  ) {}

  /** Ignoring comes last, so that Enter never silences a finding that has no fix. */
  async choices(document: SyncedDocument, finding: Finding): Promise<Choice[]> {
    const location = locationOf(finding);
    const [fixes, plans] = await Promise.all([
      quickFixes(document, finding),
      requestPlans(document.connection, location.uri, location.range.start)
    ]);
    const offers = fixes.map(fix => this.offer(fix, location));
    const choices = offers.filter(({ kind }) => kind !== 'ignore');
    const code = finding.diagnostic.code?.toString();
    if (code) {
      choices.push({ kind: 'explain', label: `Explain ${code}`, run: () => this.explain(code) });
    }
    if (plans?.length) {
      choices.push({ kind: 'explain', label: 'Show the plan', run: () => showPlans(plans) });
    }
    return [...choices, ...offers.filter(({ kind }) => kind === 'ignore')];
  }

  /** Applies a fix to the current file, and leaves the cursor where undo takes it back. */
  async apply(fix: Fix): Promise<void> {
    const { navigator } = this;
    const { widget, document, editor } = navigator;
    if (fix.unsafe && !(await confirmFix(fix))) {
      return;
    }
    const here = document?.sources.findIndex(({ model }) => model === editor?.model);
    const applied = fix.apply();
    const elsewhere = applied.places.filter(({ index }) => index !== here);
    if (widget instanceof NotebookPanel && fix.role !== 'ignore') {
      this.changedCells.follow(widget, applied, elsewhere.length > 0);
    }
    const last = elsewhere.at(-1);
    if (last && elsewhere.length === applied.places.length) {
      await navigator.reveal(last.location);
    }
  }

  /** The plans that have a call on one line, or else all of the current file's. */
  async plan(uri: string, position: Position): Promise<void> {
    const { connection } = this.navigator.workspace;
    const onLine = await requestPlans(connection, uri, position);
    const plans = onLine?.length ? onLine : await requestPlans(connection, uri);
    if (plans?.length) {
      await showPlans(plans);
    } else {
      tell('This file has no evaluation to draw.');
    }
  }

  private async explain(code: string): Promise<void> {
    const { connection } = this.navigator.workspace;
    const page = await connection.request<RulePage | null>('cvlint/rulePage', { code });
    if (page) {
      await showRulePage(this.renderers, page);
    }
  }

  private offer(fix: Fix, finding: Location): Choice {
    if (fix.obstacle) {
      return { kind: 'no-fix', label: `${fix.title}: ${fix.obstacle}` };
    }
    const run = async () => {
      await this.navigator.reveal(finding);
      await this.apply(fix);
    };
    return fix.unsafe
      ? { kind: 'unsafe', label: `${fix.title}…`, run }
      : { kind: fix.role === 'ignore' ? 'ignore' : 'fix', label: fix.title, run };
  }
}
