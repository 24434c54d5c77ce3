/* A headless OpenGL context. EGL is loaded at run time, so that the programs start on a machine without it. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <string.h>

#include "common/error.h"
#include "gpu/gl/gl.h"

constexpr EGLint MAX_DEVICE_COUNT = 32;

/* The library and the display are never released, because unloading a driver makes LeakSanitizer report its globals. */
static PFNEGLGETPROCADDRESSPROC get_proc_address;
static EGLDisplay display;
static EGLContext context;
static unsigned user_count;

#define EGL_FUNCTION(name, upper_case_name) ((PFNEGL##upper_case_name##PROC)get_proc_address("egl" #name))

static bool load_library(void) {
  void *library = get_proc_address ? nullptr : dlopen("libEGL.so.1", RTLD_NOW);
  void *symbol = library ? dlsym(library, "eglGetProcAddress") : nullptr;
  if (symbol) memcpy((void *)&get_proc_address, (const void *)&symbol, sizeof symbol);
  return get_proc_address && EGL_FUNCTION(GetPlatformDisplayEXT, GETPLATFORMDISPLAYEXT);
}

static void destroy_context(void) {
  EGL_FUNCTION(MakeCurrent, MAKECURRENT)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  EGL_FUNCTION(DestroyContext, DESTROYCONTEXT)(display, context);
  context = EGL_NO_CONTEXT;
}

static bool create_context(EGLenum platform, void *native_display) {
  static const EGLint ATTRIBUTES[] = {
      EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  display = EGL_FUNCTION(GetPlatformDisplayEXT, GETPLATFORMDISPLAYEXT)(platform, native_display, nullptr);
  if (!display || !EGL_FUNCTION(Initialize, INITIALIZE)(display, nullptr, nullptr) ||
      !EGL_FUNCTION(BindAPI, BINDAPI)(EGL_OPENGL_API))
    return false;
  context = EGL_FUNCTION(CreateContext, CREATECONTEXT)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, ATTRIBUTES);
  if (context && !EGL_FUNCTION(MakeCurrent, MAKECURRENT)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
    destroy_context();
  return context != EGL_NO_CONTEXT;
}

/* NVIDIA's driver is reachable without a window system only as a device. */
static bool create_hardware_context(void) {
  const PFNEGLQUERYDEVICESEXTPROC query_devices = EGL_FUNCTION(QueryDevicesEXT, QUERYDEVICESEXT);
  EGLDeviceEXT devices[MAX_DEVICE_COUNT];
  EGLint device_count = 0;
  if (!query_devices || !query_devices(MAX_DEVICE_COUNT, devices, &device_count)) return false;
  for (EGLint i = 0; i < device_count; i++) {
    const char *extensions = EGL_FUNCTION(QueryDeviceStringEXT, QUERYDEVICESTRINGEXT)(devices[i], EGL_EXTENSIONS);
    const bool is_software = extensions && strstr(extensions, "EGL_MESA_device_software");
    if (!is_software && create_context(EGL_PLATFORM_DEVICE_EXT, devices[i])) return true;
  }
  return false;
}

GpuGlLoader *egl_acquire_context(SwardMessage *out_error) {
  if (user_count == 0 && !(load_library() && (create_hardware_context() ||
                                              create_context(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY)))) {
    set_error_message(out_error, "no OpenGL 3.3 driver was found through EGL (on Debian: apt install libegl1 "
                                 "libgl1-mesa-dri)");
    return nullptr;
  }
  user_count++;
  return get_proc_address;
}

void egl_release_context(void) {
  if (--user_count == 0) destroy_context();
}
