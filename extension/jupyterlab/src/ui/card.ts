import type { DiagnosticRelatedInformation } from 'vscode-languageserver-protocol';

import type { SyncedDocument } from '../lsp/document';
import { quickFixes } from '../lsp/fixes';
import type { Finding } from '../lsp/source';
import { badge, button, element, message } from './elements';
import type { Navigator } from './navigator';
import { attempt } from './notices';

/** One finding in a tooltip: its message, its evidence and a button for each fix. */
export function card(navigator: Navigator, document: SyncedDocument, finding: Finding) {
  const { diagnostic } = finding;
  const trail = (diagnostic.relatedInformation ?? []).map(step =>
    element('li', '', place(navigator, document, step), ' ', step.message)
  );
  const buttons = element('div', 'cvlint-fixes');
  // Fixes are worked out only now, so typing does not pay for them.
  void attempt(async () => {
    for (const fix of await quickFixes(document, finding)) {
      buttons.append(button('cvlint-fix', () => void attempt(() => fix.apply()), fix.title));
    }
  });
  return element(
    'div',
    'cvlint-card',
    badge(diagnostic),
    message(diagnostic),
    element('ul', 'cvlint-trail', ...trail),
    buttons
  );
}

function place(navigator: Navigator, document: SyncedDocument, step: DiagnosticRelatedInformation) {
  const { uri, range } = step.location;
  const source = document.sources.find(source => source.uri === uri);
  if (source) {
    const reveal = () => void navigator.reveal(source, range.start);
    return button('cvlint-link', reveal, document.describe(source, range.start.line));
  }
  const file = decodeURIComponent(new URL(uri).pathname).split('/').pop();
  return element('span', 'cvlint-place', `${file}, line ${range.start.line + 1}`);
}
