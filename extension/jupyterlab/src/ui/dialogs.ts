import { Dialog } from '@jupyterlab/apputils';
import type { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { Widget } from '@lumino/widgets';

import type { Plan, RulePage } from '../../../protocol';
import type { Fix } from '../lsp/fixes';
import { element, prose } from './elements';

const MARKDOWN = 'text/markdown';
const DIFF_HEADER = /^--- .*\n\+\+\+ (.*)\n(?=@@)/m;
const LINE_CLASSES: Record<string, string> = { '+': 'cvlint-added', '-': 'cvlint-removed' };

export async function showRulePage(renderers: IRenderMimeRegistry, page: RulePage) {
  const renderer = renderers.createRenderer(MARKDOWN);
  // JupyterLab sanitizes what is not trusted.
  const model = renderers.createModel({ data: { [MARKDOWN]: page.markdown }, trusted: false });
  await renderer.renderModel(model);
  await read(`${page.code} ${page.name}`, [renderer.node]);
  renderer.dispose();
}

export async function showPlans(plans: Plan[]): Promise<void> {
  await read('cvlint plan', plans.map(planView));
}

/** Whether the user, having seen why a fix is unsafe and what it changes, wants it. */
export function confirmFix({ title, unsafe, diff }: Fix): Promise<boolean> {
  const content = [element('p', 'cvlint-caution', ...prose(unsafe ?? '')), ...diffView(diff ?? '')];
  const buttons = [Dialog.cancelButton(), Dialog.okButton({ label: 'Apply' })];
  return show(content, { title, buttons });
}

export function planView({ title, place, text, svg }: Plan): HTMLElement {
  const heading = element('h3', 'cvlint-title', title, ' ', element('span', 'cvlint-place', place));
  const pictures = svg ? [picture(svg)] : [];
  return element('section', 'cvlint-plan', heading, ...pictures, element('pre', '', text));
}

/** As an image, an SVG can run no script and load nothing. */
function picture(svg: string): HTMLElement {
  const image = element('img', '');
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  image.alt = 'The folds over the rows';
  return image;
}

/** Splitting leaves the name of each cell or file, followed by its hunks. */
function diffView(diff: string): HTMLElement[] {
  const [, ...parts] = diff.split(DIFF_HEADER);
  return parts.map((part, at) =>
    at % 2
      ? element('pre', 'cvlint-diff', ...part.trimEnd().split('\n').slice(1).map(diffLine))
      : element('h3', 'cvlint-title', part)
  );
}

function diffLine(line: string): HTMLElement {
  return element('div', LINE_CLASSES[line.charAt(0)] ?? '', line.startsWith('@@') ? ' ⋯' : line);
}

/** The page has the focus, so that the keyboard scrolls it. */
function read(title: string, content: HTMLElement[]): Promise<boolean> {
  const buttons = [Dialog.okButton({ label: 'Close' })];
  return show(content, { title, buttons, focusNodeSelector: '.cvlint-page' });
}

async function show(content: HTMLElement[], options: Partial<Dialog.IOptions<unknown>>) {
  const page = element('div', 'cvlint-page', ...content);
  page.tabIndex = 0;
  const dialog = new Dialog({ ...options, body: new Widget({ node: element('div', '', page) }) });
  dialog.addClass('cvlint-dialog');
  return (await dialog.launch()).button.accept;
}
