// WebGPU devices for tests, and tracking of their resources.

export interface ResourceTracker {
  createdCount: number;
  /** The buffers and textures that are created and not yet destroyed. */
  liveResources: Set<object>;
}

let sharedDevice: Promise<GPUDevice> | undefined;

/** Opens a device that logs its uncaptured errors to the console, which fails the current test. */
export async function openDevice(options?: GPURequestAdapterOptions): Promise<GPUDevice> {
  const adapter = await navigator.gpu.requestAdapter(options);
  if (!adapter) throw new Error(`openDevice: no adapter matches the options ${JSON.stringify(options ?? {})}`);
  const device = await adapter.requestDevice();
  device.addEventListener('uncapturederror', ({ error }) => console.error(error.message));
  return device;
}

/** Returns the device that all tests share, since a new device compiles every shader again. */
export function getSharedDevice(): Promise<GPUDevice> {
  return (sharedDevice ??= openDevice());
}

/** Waits for the shared device's queue, so that its errors are reported in the test that caused them. */
export async function waitForSharedDevice(): Promise<void> {
  await (await sharedDevice)?.queue.onSubmittedWorkDone();
}

/** Removes the spies that a test installed as own properties of the shared device. */
export async function removeDeviceSpies(): Promise<void> {
  const device = (await sharedDevice) ?? {};
  for (const key of Object.keys(device)) Reflect.deleteProperty(device, key);
}

/** Tracks the buffers and textures that `device` creates from this call on. */
export function trackGpuResources(device: GPUDevice): ResourceTracker {
  const tracker = { createdCount: 0, liveResources: new Set<object>() };
  const trackResource = <T extends GPUBuffer | GPUTexture>(resource: T) => {
    const destroy = resource.destroy.bind(resource);
    tracker.createdCount++;
    tracker.liveResources.add(resource);
    resource.destroy = () => {
      tracker.liveResources.delete(resource);
      destroy();
    };
    return resource;
  };
  const [createBuffer, createTexture] = [device.createBuffer.bind(device), device.createTexture.bind(device)];
  device.createBuffer = (descriptor) => trackResource(createBuffer(descriptor));
  device.createTexture = (descriptor) => trackResource(createTexture(descriptor));
  return tracker;
}
