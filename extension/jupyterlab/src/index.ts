import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { EditorExtensionRegistry, IEditorExtensionRegistry } from '@jupyterlab/codemirror';
import { IEditorTracker } from '@jupyterlab/fileeditor';
import { INotebookTracker } from '@jupyterlab/notebook';
import { IStatusBar } from '@jupyterlab/statusbar';

import { addCommands } from './commands';
import { Connection } from './lsp/connection';
import { SyncedNotebook } from './lsp/notebook';
import { SyncedScript } from './lsp/script';
import { Workspace } from './lsp/workspace';
import { FindingsList } from './ui/list';
import { Navigator } from './ui/navigator';
import { squiggles } from './ui/squiggles';
import { StatusItem } from './ui/status';

const plugin: JupyterFrontEndPlugin<void> = {
  id: 'cvlint-jupyterlab:plugin',
  description: "Shows cvlint's findings and fixes in notebooks and Python files.",
  autoStart: true,
  requires: [INotebookTracker, IEditorTracker, IEditorExtensionRegistry],
  optional: [IStatusBar, ICommandPalette],
  activate(
    app,
    notebooks: INotebookTracker,
    scripts: IEditorTracker,
    editorExtensions: IEditorExtensionRegistry,
    statusBar: IStatusBar | null,
    palette: ICommandPalette | null
  ) {
    const connection = new Connection(app.serviceManager.serverSettings);
    const workspace = new Workspace(connection);
    const navigator = new Navigator(app.shell, workspace);

    notebooks.widgetAdded.connect((_, { context }) =>
      workspace.track(context, () => new SyncedNotebook(context, connection))
    );
    scripts.widgetAdded.connect((_, { context, content }) =>
      workspace.track(context, () => new SyncedScript(context, connection, content.model))
    );

    editorExtensions.addExtension({
      name: 'cvlint:squiggles',
      factory: ({ model }) =>
        EditorExtensionRegistry.createImmutableExtension(squiggles(navigator, model))
    });

    const list = new FindingsList(navigator);
    const showList = () => app.shell.activateById(list.id);
    app.shell.add(list, 'right');
    addCommands(app, palette, navigator, showList);
    statusBar?.registerStatusItem(plugin.id, {
      item: new StatusItem(navigator, showList),
      align: 'left',
      rank: 10
    });
  }
};

export default plugin;
