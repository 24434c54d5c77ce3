// Finds parameters by name and description.

import type { Parameter } from 'sward/three';

const normalizeText = (text: string) => text.toLowerCase().replaceAll('color', 'colour').replaceAll('_', ' ');

/** Returns the parameters that contain every token of `query`, with matches of the name first. `wind.` selects a group. */
export function searchParameters(parameters: readonly Parameter[], query: string): Parameter[] {
  const tokens = normalizeText(query).split(/\s+/).filter(Boolean);
  if (tokens.length === 0) return [];
  if (/^\w+\.$/.test(query))
    return parameters.filter(({ name }) => normalizeText(name).startsWith(normalizeText(query)));
  const hasTokens = (text: string) => tokens.every((token) => normalizeText(text).includes(token));
  const nameMatches = parameters.filter(({ name }) => hasTokens(name));
  return [...new Set([...nameMatches, ...parameters.filter(({ name, meaning }) => hasTokens(`${name} ${meaning}`))])];
}

/** Returns the first components of the dotted names. */
export function listGroupNames(parameters: readonly Parameter[]): string[] {
  return [...new Set(parameters.filter(({ name }) => name.includes('.')).map(({ name }) => name.split('.')[0]))].sort();
}
