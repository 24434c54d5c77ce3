// The tool buttons, the brush options, and undo and redo.

import type { Editor } from '../state/editor.js';
import { type BrushTool, isBrushTool, type Tool, type ToolController } from '../tools/tool-controller.js';
import { createElement, getElement, replaceChildren } from './dom.js';
import { bindProperty, createColorInput, createRow, createSlider, createToggle } from './inputs.js';
import { runAndReportError } from './notices.js';

const TOOL_HINTS: Record<Tool, string> = {
  orbit: 'Drag to orbit. Scroll or pinch to zoom. Right-drag or use two fingers to pan.',
  walk: 'Drag to look, W A S D to walk, Shift to run.',
  density: 'Drag to grow grass, or to thin it.',
  species: 'Paints the selected layer. Once added, it grows only where it is painted.',
  height: 'Drag to paint a fraction of the full height.',
  tint: 'Drag to tint. Restore also removes painted density and mowing.',
  ball: 'Hold the pointer on the ground, and the ball rolls there.',
  mower: 'Hold the pointer on the ground, and the mower drives there.',
};

/** The labels for `isErasing` false and true. */
const MODE_LABELS: Record<BrushTool, [string, string]> = {
  density: ['Add', 'Erase'],
  species: ['Add', 'Erase'],
  height: ['Paint', 'Restore'],
  tint: ['Paint', 'Restore'],
};

function createBrushOptions(tool: BrushTool, { brush }: ToolController, onModeChange: () => void): HTMLElement[] {
  const createSliderRow = (
    label: string,
    unit: string,
    key: 'radiusM' | 'strength' | 'heightScale',
    min: number,
    max: number,
  ) => createRow(label, unit, createSlider(`Brush ${label}`, { min, max }, bindProperty(brush, key)).element);
  const modeButtons = MODE_LABELS[tool].map((label, index) =>
    createToggle(label, brush.isErasing === (index === 1), () => {
      brush.isErasing = index === 1;
      onModeChange();
    }),
  );
  const rows = [createSliderRow('Radius', 'm', 'radiusM', 0.3, 30)];
  if (tool === 'height' && !brush.isErasing) rows.push(createSliderRow('Height', '', 'heightScale', 0.1, 1));
  else rows.push(createSliderRow('Strength', '', 'strength', 0, 1));
  if (tool === 'tint') rows.push(createColorInput('Brush colour', bindProperty(brush, 'color')).element);
  return [createElement('div', { className: 'segmented' }, ...modeButtons), ...rows];
}

export function installToolbar(tools: ToolController): void {
  const render = () => {
    const createToolButton = (tool: Tool) => {
      const button = createToggle(tool, tool === tools.tool, () => {
        tools.tool = tool;
        // The default look is already fully grown, so adding density would show no effect.
        tools.brush.isErasing = tool === 'density';
        render();
      });
      return Object.assign(button, { id: `tool-${tool}`, title: TOOL_HINTS[tool] });
    };
    replaceChildren(getElement('tools'), ...(Object.keys(TOOL_HINTS) as Tool[]).map(createToolButton));
    replaceChildren(
      getElement('brush'),
      ...(isBrushTool(tools.tool) ? createBrushOptions(tools.tool, tools, render) : []),
    );
    getElement('hint').textContent = TOOL_HINTS[tools.tool];
  };
  render();
}

export function installHistoryControls(editor: Editor): void {
  const [undoButton, redoButton] = ['undo', 'redo'].map((id) => getElement<HTMLButtonElement>(id));
  undoButton.onclick = () => void runAndReportError(() => editor.undo());
  redoButton.onclick = () => void runAndReportError(() => editor.redo());
  editor.subscribe(() => ([undoButton.disabled, redoButton.disabled] = [!editor.canUndo, !editor.canRedo]));
  addEventListener('keydown', (event) => {
    const key = event.key.toLowerCase();
    const isEditingText = (event.target as Element).matches('[type=text], [type=search], textarea');
    if (!(event.ctrlKey || event.metaKey) || (key !== 'z' && key !== 'y') || isEditingText) return;
    event.preventDefault();
    (key === 'y' || event.shiftKey ? redoButton : undoButton).click();
  });
}
