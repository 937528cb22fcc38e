import type { Diagnostic } from 'vscode-languageserver-protocol';

type Child = Node | string;

/** Strings become text nodes: messages quote the user's code and data, and are never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export function button(className: string, onClick: () => void, ...children: Child[]) {
  const node = element('button', `cvlint-button ${className}`, ...children);
  node.addEventListener('click', onClick);
  return node;
}

export const LEVELS = ['error', 'warning', 'advice'] as const;

export function levelOf({ severity }: Diagnostic): (typeof LEVELS)[number] {
  return severity === 1 ? 'error' : severity === 2 ? 'warning' : 'advice';
}

/** The level and the rule, such as "warning CV102". A file that could not be checked has no rule. */
export function badge(diagnostic: Diagnostic): HTMLElement {
  const level = levelOf(diagnostic);
  return element('span', `cvlint-badge cvlint-${level}`, `${level} ${diagnostic.code ?? ''}`);
}

/** The first line says what is wrong, and the second what to do. */
export function message({ message }: Diagnostic): HTMLElement {
  const [problem = '', ...help] = (typeof message === 'string' ? message : message.value).split(
    '\n'
  );
  const lines = help.map(line => element('span', 'cvlint-help', line));
  return element('span', 'cvlint-message', problem, ...lines);
}
