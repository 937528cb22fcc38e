import { type Extension, StateEffect, StateField, type Text } from '@codemirror/state';
import {
  Decoration,
  type DecorationSet,
  EditorView,
  hoverTooltip,
  type Tooltip,
  ViewPlugin
} from '@codemirror/view';
import type { CodeEditor } from '@jupyterlab/codeeditor';
import type { Diagnostic, Position } from 'vscode-languageserver-protocol';

import type { Source } from '../lsp/source';
import { card } from './card';
import { element, levelOf } from './elements';
import type { Navigator } from './navigator';

const CLEAR_OF_SQUIGGLE = { x: 0, y: 4 };

// Not @codemirror/lint: it holds one list for each editor, and jupyterlab-lsp writes that one.
const setDiagnostics = StateEffect.define<Diagnostic[]>();

const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes, newDoc }) {
    const effect = effects.find(effect => effect.is(setDiagnostics));
    return effect ? decorate(newDoc, effect.value) : marks.map(changes);
  },
  provide: field => EditorView.decorations.from(field)
});

/** Underlines the findings of one editor, and shows them under the pointer. */
export function squiggles(navigator: Navigator, model: CodeEditor.IModel): Extension {
  const { workspace } = navigator;
  const locate = () => workspace.find(source => source.model === model);

  const painter = ViewPlugin.define(view => {
    let painted: Diagnostic[] | undefined;
    const paint = (_?: unknown, changed?: Source) => {
      if (changed && changed.model !== model) {
        return;
      }
      const diagnostics = locate()?.source.diagnostics;
      if (diagnostics !== painted && (diagnostics?.length || view.state.field(marks).size)) {
        view.dispatch({ effects: setDiagnostics.of(diagnostics ?? []) });
      }
      painted = diagnostics;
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

  function tooltip(view: EditorView, at: number): Tooltip | null {
    const found = locate();
    const hovered: Diagnostic[] = [];
    let [pos, end] = [0, Infinity];
    view.state.field(marks).between(at, at, (from, to, mark) => {
      hovered.push((mark.spec as { diagnostic: Diagnostic }).diagnostic);
      [pos, end] = [Math.max(pos, from, view.state.doc.lineAt(at).from), Math.min(end, to)];
    });
    if (!found || !hovered.length) {
      return null;
    }
    const { document, source } = found;
    const cards = hovered.map(diagnostic => card(navigator, document, { source, diagnostic }));
    const dom = element('div', 'cvlint-tooltip', ...cards);
    return { pos, end, create: () => ({ dom, offset: CLEAR_OF_SQUIGGLE }) };
  }

  return [marks, painter, hoverTooltip(tooltip, { hideOnChange: true })];
}

function decorate(text: Text, diagnostics: Diagnostic[]): DecorationSet {
  const ranges = diagnostics.flatMap(diagnostic => {
    const { start, end } = diagnostic.range;
    const [from, to] = [offsetAt(text, start), offsetAt(text, end)];
    const mark = { class: `cvlint-squiggle cvlint-${levelOf(diagnostic)}`, diagnostic };
    return from < to ? [Decoration.mark(mark).range(from, to)] : [];
  });
  return Decoration.set(ranges, true);
}

function offsetAt(text: Text, { line, character }: Position): number {
  if (line >= text.lines) {
    return text.length;
  }
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}
