import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { ICommandPalette } from '@jupyterlab/apputils';

import { fixAll } from './lsp/fixes';
import { openFixMenu } from './ui/menu';
import type { Navigator } from './ui/navigator';
import { attempt, tell } from './ui/notices';

/** Their keys are in schema/plugin.json. */
export function addCommands(
  app: JupyterFrontEnd,
  palette: ICommandPalette | null,
  navigator: Navigator,
  showList: () => void
): void {
  function add(command: string, label: string, action: () => unknown) {
    app.commands.addCommand(command, {
      label,
      isEnabled: () => navigator.document !== undefined,
      execute: () => attempt(action)
    });
    palette?.addItem({ command, category: 'cvlint' });
  }

  add('cvlint:show-findings', 'Show cvlint Findings', showList);

  add('cvlint:next-finding', 'Go to Next cvlint Finding', async () => {
    const finding = navigator.nextFinding();
    if (finding) {
      await navigator.reveal(finding.source, finding.diagnostic.range.start);
    }
  });

  add('cvlint:fix', 'Fix cvlint Finding on This Line…', () =>
    openFixMenu(navigator, navigator.findingsOnCursorLine())
  );

  add('cvlint:fix-all', 'Apply All Safe cvlint Fixes', async () => {
    const fix = navigator.document && (await fixAll(navigator.document));
    if (fix) {
      fix.apply();
    } else {
      tell('This file has no safe fixes.');
    }
  });

  add('cvlint:restart', 'Restart cvlint Server', () => navigator.workspace.connection.restart());
}
