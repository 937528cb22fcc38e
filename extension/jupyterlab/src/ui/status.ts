import { Widget } from '@lumino/widgets';

import { button, levelOf, LEVELS } from './elements';
import type { Navigator } from './navigator';
import { summary } from './summary';

/** The current file's count of findings, in the status bar. */
export class StatusItem extends Widget {
  constructor(
    private readonly navigator: Navigator,
    onClick: () => void
  ) {
    super({ node: button('cvlint-status', onClick) });
    this.node.title = 'Show the list of findings';
    navigator.watch(() => this.update());
  }

  protected override onUpdateRequest(): void {
    const { document } = this.navigator;
    const levels = document?.findings.map(({ diagnostic }) => levelOf(diagnostic)) ?? [];
    const worst = LEVELS.find(level => levels.includes(level));
    LEVELS.forEach(level => this.toggleClass(`cvlint-${level}`, level === worst));
    this.node.textContent = document ? `cvlint: ${summary(document)}` : '';
  }
}
