import { LabIcon } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';

import type { Gap, Plan } from '../../../protocol';
import type { SyncedDocument } from '../lsp/document';
import { type Finding, locationOf } from '../lsp/source';
import type { Actions } from './actions';
import { link } from './card';
import { badge, button, element, explanation, message } from './elements';
import { openFixMenu } from './menu';
import { statusText } from './status';

// Three folds, each with its own part held out.
const icon = new LabIcon({
  name: 'cvlint:folds',
  svgstr: `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">
    <g class="jp-icon3" fill="#616161">
      <path opacity=".35" d="M3 4h18v4H3zM3 10h18v4H3zM3 16h18v4H3z"/>
      <path d="M3 4h6v4H3zM9 10h6v4H9zM15 16h6v4h-6z"/>
    </g></svg>`
});

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The sidebar: the current file's findings, what was not checked, and its plans. */
export class FindingsList extends Widget {
  constructor(private readonly actions: Actions) {
    super();
    this.id = 'cvlint-findings';
    this.addClass('cvlint-list');
    this.title.icon = icon;
    this.title.caption = 'cvlint findings';
    this.node.tabIndex = -1;
    this.node.addEventListener('keydown', event => this.onKey(event));
    actions.navigator.watch(() => this.update());
  }

  protected override onAfterShow(): void {
    this.update();
  }

  protected override onActivateRequest(): void {
    this.onUpdateRequest();
    (this.buttons[0] ?? this.node).focus();
    this.actions.navigator.holdFocus(this.node);
  }

  protected override onUpdateRequest(): void {
    if (this.isHidden) {
      return;
    }
    const { document } = this.actions.navigator;
    const { focused } = this;
    this.node.replaceChildren(...this.content(document));
    if (focused >= 0) {
      (this.buttons[focused] ?? this.node).focus();
    }
  }

  private get buttons(): HTMLElement[] {
    return [...this.node.querySelectorAll('button')];
  }

  private get focused(): number {
    return this.buttons.findIndex(button => button === window.document.activeElement);
  }

  private onKey(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (step) {
      event.preventDefault();
      this.buttons[this.focused + step]?.focus();
    } else if (event.key === 'Escape') {
      this.actions.navigator.widget?.activate();
    }
  }

  private content(document?: SyncedDocument): HTMLElement[] {
    if (!document) {
      return [element('p', 'cvlint-summary', 'Open a notebook or a Python file.')];
    }
    const { status, findings, plans } = document;
    const findingRows = findings.map(finding => this.findingRow(document, finding));
    const gapRows = status?.gaps.map(gap => this.gapRow(gap)) ?? [];
    const planRows = plans.map(plan => this.planRow(plan));
    return [
      element('p', 'cvlint-summary', status?.summary ?? `cvlint: ${statusText(document)}`),
      ...section('Findings', findingRows),
      ...section('Not checked', gapRows),
      ...section('Plans', planRows)
    ];
  }

  private findingRow(document: SyncedDocument, finding: Finding): HTMLElement {
    const { source, diagnostic } = finding;
    const reveal = () => this.actions.navigator.reveal(locationOf(finding));
    const fix = async () => {
      await reveal();
      await openFixMenu(this.actions, [finding]);
    };
    const where = place(document.describe(source, diagnostic.range.start.line));
    return element(
      'li',
      'cvlint-row cvlint-finding',
      button('cvlint-entry', reveal, badge(diagnostic), ' ', where, message(diagnostic)),
      button('cvlint-choice', fix, 'Fix…')
    );
  }

  private gapRow({ location, lostAt, ...gap }: Gap): HTMLElement {
    const { navigator } = this.actions;
    const text = [
      element('span', 'cvlint-badge', gap.title),
      ' ',
      place(gap.place ?? ''),
      explanation(gap.cause, gap.remedy)
    ];
    const entry = location
      ? button('cvlint-entry', () => navigator.reveal(location), ...text)
      : element('div', 'cvlint-entry', ...text);
    const lost = lostAt ? [link(navigator, lostAt, `lost at ${gap.lostPlace}`)] : [];
    return element('li', 'cvlint-row cvlint-gap', entry, ...lost);
  }

  private planRow({ location, ...plan }: Plan): HTMLElement {
    const show = () => this.actions.plan(location.uri, location.range.start);
    const details = element(
      'span',
      'cvlint-help',
      [plan.place, plan.fits].filter(Boolean).join(' · ')
    );
    const text = [element('span', 'cvlint-link', plan.title), ' ', details];
    return element('li', 'cvlint-row cvlint-evaluation', button('cvlint-entry', show, ...text));
  }
}

function place(words: string): HTMLElement {
  return element('span', 'cvlint-place', words);
}

function section(heading: string, rows: HTMLElement[]): HTMLElement[] {
  return rows.length
    ? [element('h2', 'cvlint-heading', heading), element('ul', 'cvlint-rows', ...rows)]
    : [];
}
