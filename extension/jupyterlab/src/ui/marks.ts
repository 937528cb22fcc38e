import { type Extension, type Range, StateEffect, StateField, type Text } from '@codemirror/state';
import {
  Decoration,
  type DecorationSet,
  EditorView,
  ViewPlugin,
  WidgetType
} from '@codemirror/view';
import type { CodeEditor } from '@jupyterlab/codeeditor';
import type { Diagnostic, Position } from 'vscode-languageserver-protocol';

import type { Plan } from '../../../protocol';
import type { SyncedDocument } from '../lsp/document';
import type { Source } from '../lsp/source';
import type { Workspace } from '../lsp/workspace';
import type { Actions } from './actions';
import { button, levelOf } from './elements';

/** Decorations for one list from the server. They move with the text until a new list comes. */
class Layer<Item> {
  private readonly replace = StateEffect.define<DecorationSet>();
  readonly field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) =>
      effects.find(effect => effect.is(this.replace))?.value ?? marks.map(changes),
    provide: field => EditorView.decorations.from(field)
  });

  constructor(private readonly listOf: (document: SyncedDocument, source: Source) => Item[]) {}

  extension(
    workspace: Workspace,
    model: CodeEditor.IModel,
    decorate: (item: Item, text: Text, source: Source) => Range<Decoration>[]
  ): Extension {
    const painter = ViewPlugin.define(view => {
      let painted: Item[] | undefined;
      const paint = (_?: unknown, changed?: Source) => {
        if (changed && changed.model !== model) {
          return;
        }
        const found = workspace.find(source => source.model === model);
        const items = found && this.listOf(found.document, found.source);
        if (items !== painted) {
          painted = items;
          const marks = found && items?.flatMap(it => decorate(it, view.state.doc, found.source));
          if (marks?.length || view.state.field(this.field).size) {
            view.dispatch({ effects: this.replace.of(Decoration.set(marks ?? [], true)) });
          }
        }
      };
      workspace.changed.connect(paint);
      // A cell that scrolls into view may have findings already.
      const firstPaint = setTimeout(paint);
      return {
        destroy() {
          clearTimeout(firstPaint);
          workspace.changed.disconnect(paint);
        }
      };
    });
    return [this.field, painter];
  }
}

// Not @codemirror/lint: it holds one list for each editor, and jupyterlab-lsp writes that one.
const findings = new Layer((_, source) => source.diagnostics);
const plans = new Layer(document => document.plans);

export function squiggles(workspace: Workspace, model: CodeEditor.IModel): Extension {
  return findings.extension(workspace, model, (diagnostic, text) => {
    const { start, end } = diagnostic.range;
    const [from, to] = [offsetAt(text, start), offsetAt(text, end)];
    const mark = { class: `cvlint-squiggle cvlint-${levelOf(diagnostic)}`, diagnostic };
    return from < to ? [Decoration.mark(mark).range(from, to)] : [];
  });
}

/** The findings that are underlined at an offset, and the stretch of its line that they share. */
export function underlinedAt({ state }: EditorView, at: number) {
  const diagnostics: Diagnostic[] = [];
  let [pos, end] = [state.doc.lineAt(at).from, state.doc.length];
  state.field(findings.field).between(at, at, (from, to, mark) => {
    diagnostics.push((mark.spec as { diagnostic: Diagnostic }).diagnostic);
    [pos, end] = [Math.max(pos, from), Math.min(end, to)];
  });
  return { diagnostics, pos, end };
}

/** After each evaluation, how many models it fits. A click shows its plan. */
export function fitCounts(actions: Actions, model: CodeEditor.IModel): Extension {
  return plans.extension(actions.navigator.workspace, model, (plan, text, source) => {
    const { uri, range } = plan.location;
    const widget = new FitCount(plan, () => actions.plan(uri, range.start));
    return plan.fits && uri === source.uri
      ? [Decoration.widget({ widget, side: 1 }).range(offsetAt(text, range.end))]
      : [];
  });
}

class FitCount extends WidgetType {
  constructor(
    private readonly plan: Plan,
    private readonly onClick: () => unknown
  ) {
    super();
  }

  toDOM(): HTMLElement {
    const node = button('cvlint-fits', this.onClick, this.plan.fits ?? '');
    node.title = 'Show the plan';
    node.tabIndex = -1;
    return node;
  }
}

export function offsetAt(text: Text, { line, character }: Position): number {
  if (line >= text.lines) {
    return text.length;
  }
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}
