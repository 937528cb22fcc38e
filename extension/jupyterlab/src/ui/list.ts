import { LabIcon } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';

import type { SyncedDocument } from '../lsp/document';
import type { Finding } from '../lsp/source';
import { badge, button, element, message } from './elements';
import { openFixMenu } from './menu';
import type { Navigator } from './navigator';
import { attempt } from './notices';
import { summary } from './summary';

// Three folds, each with its own part held out.
const icon = new LabIcon({
  name: 'cvlint:folds',
  svgstr: `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">
    <g class="jp-icon3" fill="#616161">
      <path opacity=".35" d="M3 4h18v4H3zM3 10h18v4H3zM3 16h18v4H3z"/>
      <path d="M3 4h6v4H3zM9 10h6v4H9zM15 16h6v4h-6z"/>
    </g></svg>`
});

/** The current file's findings, in the sidebar. */
export class FindingsList extends Widget {
  constructor(private readonly navigator: Navigator) {
    super();
    this.id = 'cvlint-findings';
    this.addClass('cvlint-list');
    this.title.icon = icon;
    this.title.caption = 'cvlint findings';
    navigator.watch(() => this.update());
  }

  protected override onAfterShow(): void {
    this.update();
  }

  protected override onActivateRequest(): void {
    this.onUpdateRequest();
    this.buttons[0]?.focus();
  }

  protected override onUpdateRequest(): void {
    if (this.isHidden) {
      return;
    }
    const { document } = this.navigator;
    const focused = this.buttons.findIndex(button => button.matches(':focus'));
    const heading = document ? summary(document) : 'open a notebook or a Python file';
    const rows = document?.findings.map(finding => this.row(document, finding)) ?? [];
    this.node.replaceChildren(
      element('h2', 'cvlint-heading', `cvlint: ${heading}`),
      element('ul', 'cvlint-rows', ...rows)
    );
    this.buttons[focused]?.focus();
  }

  private get buttons(): HTMLElement[] {
    return [...this.node.querySelectorAll('button')];
  }

  private row(document: SyncedDocument, finding: Finding): HTMLElement {
    const { source, diagnostic } = finding;
    const { start } = diagnostic.range;
    const reveal = () => this.navigator.reveal(source, start);
    const fix = async () => {
      await reveal();
      await openFixMenu(this.navigator, [finding]);
    };
    const place = element('span', 'cvlint-place', document.describe(source, start.line));
    const text = [badge(diagnostic), ' ', place, message(diagnostic)];
    return element(
      'li',
      'cvlint-row',
      button('cvlint-jump', () => void attempt(reveal), ...text),
      button('cvlint-fix', () => void attempt(fix), 'Fix…')
    );
  }
}
