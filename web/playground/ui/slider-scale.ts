// Maps a parameter's values to slider positions. A range that spans orders of magnitude gets a logarithmic scale.

export interface SliderRange {
  min: number;
  max: number;
  unit?: string;
  type?: string;
}

export interface SliderScale {
  /** Returns a position from 0 to 1. */
  getPosition(value: number): number;
  /** Returns a value within the range, rounded for display. */
  getValue(position: number): number;
}

const MAX_LINEAR_RATIO = 40;
const SIGNIFICANT_DIGITS = 3;
/** The largest magnitude below which a logarithmic scale is nearly linear. */
const MAX_LINEAR_THRESHOLD = 10;

export function createSliderScale({ min, max, unit, type }: SliderRange, typicalValue = 0): SliderScale {
  const isLinear = unit === 'deg' || type === 'integer' || max <= MAX_LINEAR_RATIO * (min > 0 ? min : 2);
  // asinh is logarithmic far from zero, and also defined for zero and negative values.
  const threshold = min > 0 ? min : Math.min(Math.abs(typicalValue) / 10 || Infinity, MAX_LINEAR_THRESHOLD);
  const transform = (value: number) => (isLinear ? value : Math.asinh(value / threshold));
  const [start, span] = [transform(min), transform(max) - transform(min)];
  return {
    getPosition: (value) => (transform(value) - start) / span,
    getValue(position) {
      const transformed = start + position * span;
      const value = isLinear ? transformed : threshold * Math.sinh(transformed);
      const rounded = type === 'integer' ? Math.round(value) : Number(value.toPrecision(SIGNIFICANT_DIGITS));
      return Math.min(Math.max(rounded, min), max);
    },
  };
}
