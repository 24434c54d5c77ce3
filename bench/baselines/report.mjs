// Reduces the per-frame records of a run to the fields of its JSON line. README.md defines the fields.

import { computeImageMetrics, computeRelief } from './image-metrics.mjs';

const PASS_NAMES = ['shadow', 'compute', 'main'];

/** Returns the nearest-rank quantile for `fraction` in (0, 1], or undefined if `values` is empty. */
function getQuantile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.ceil(fraction * values.length) - 1];
}

const getMedian = (values) => getQuantile(values, 0.5);

function getDistribution(values) {
  return { median: getMedian(values), p99: getQuantile(values, 0.99), max: getQuantile(values, 1) };
}

/** Returns a function that sums `field` over a frame's passes named in `passNames`, or over all if it is empty. */
function sumPassField(field, ...passNames) {
  const isIncluded = ({ name }) => passNames.length === 0 || passNames.includes(name);
  return ({ passes }) => passes.filter(isIncluded).reduce((sum, pass) => sum + pass[field], 0);
}

const getCpuMsWithoutPlacement = ({ cpuMs, placementMs }) => cpuMs - placementMs;

/** Returns the `grass` object: the cost that `run` adds to `emptyRun`, as medians of per-frame differences. */
function summarizeGrass(run, emptyRun) {
  const getAddedMedian = (getValue) =>
    getMedian(run.frames.map((frame, index) => getValue(frame) - getValue(emptyRun.frames[index])));
  const costsMs = {
    gpu: getAddedMedian(sumPassField('durationMs')),
    compute: getAddedMedian(sumPassField('durationMs', 'compute')),
    raster: getAddedMedian(sumPassField('durationMs', 'shadow', 'main')),
    wall: getAddedMedian(({ wallMs }) => wallMs),
  };
  const stats = run.frames.map((frame) => frame.stats).filter(Boolean);
  const metrics = computeImageMetrics(run.pixels, emptyRun.pixels);
  const coveredPixelCount = (metrics.coverage * run.pixels.length) / 4;
  return {
    gpuMs: costsMs.gpu,
    computeMs: costsMs.compute,
    rasterMs: costsMs.raster,
    wallMs: costsMs.wall,
    cpuMs: getAddedMedian(({ cpuMs }) => cpuMs),
    cpuWithoutPlacementMs: getAddedMedian(getCpuMsWithoutPlacement),
    instances: getMedian(run.plantCounts) ?? getAddedMedian(sumPassField('instanceCount', 'main')),
    triangles: getAddedMedian(sumPassField('triangleCount', 'main')),
    shadowTriangles: getAddedMedian(sumPassField('triangleCount', 'shadow')),
    drawCalls: getAddedMedian(sumPassField('drawCount')),
    tiles: getMedian(stats.map(({ tiles }) => tiles)),
    keptShare: stats.length ? Math.min(...stats.map(({ keptShare }) => keptShare)) : undefined,
    gpuBytes: run.gpuBytes - emptyRun.gpuBytes,
    ...(run.turfPixels ? { ...computeImageMetrics(run.pixels, run.turfPixels), withTurf: metrics } : metrics),
    relief: computeRelief(run.pixels, run.width),
    nsPerPixel: coveredPixelCount
      ? Object.fromEntries(Object.entries(costsMs).map(([name, ms]) => [name, (ms * 1e6) / coveredPixelCount]))
      : null,
  };
}

/** Returns the measured fields of `run`. `emptyRun` is the same view with the method `none`. */
export function summarizeRun(run, emptyRun) {
  const { frames } = run;
  const placementsMs = frames.map(({ placementMs }) => placementMs);
  return {
    gpuMs: getDistribution(frames.map(sumPassField('durationMs'))),
    passMs: Object.fromEntries(
      PASS_NAMES.map((name) => [name, getMedian(frames.map(sumPassField('durationMs', name)))]),
    ),
    cpuMs: getDistribution(frames.map(({ cpuMs }) => cpuMs)),
    cpuWithoutPlacementMs: getDistribution(frames.map(getCpuMsWithoutPlacement)),
    placementMs: { total: placementsMs.reduce((sum, ms) => sum + ms), max: Math.max(...placementsMs) },
    wallMs: getDistribution(frames.map(({ wallMs }) => wallMs)),
    startupMs: run.startupMs,
    grass: summarizeGrass(run, emptyRun),
  };
}
