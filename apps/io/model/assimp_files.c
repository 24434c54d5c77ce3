#include "io/model/assimp_files.h"

#include "io/log.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct FileSystem {
  const ModelSource *source;
  const char *model_path;
  char *library_path;
  char missing_name[NAME_MAX + 1]; /* of a file that was requested, unless a later request replaced it */
  bool has_external_reference;
} FileSystem;

static FILE *get_stream(struct aiFile *file) { return (FILE *)file->UserData; }
static size_t tell_file(struct aiFile *file) { return (size_t)ftell(get_stream(file)); }

static size_t read_file(struct aiFile *file, char *bytes, size_t size, size_t count) {
  return fread(bytes, size, count, get_stream(file));
}

static size_t get_file_size(struct aiFile *file) {
  struct stat status;
  return fstat(fileno(get_stream(file)), &status) == 0 ? (size_t)status.st_size : 0;
}

static aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin) {
  const int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
  return fseek(get_stream(file), (long)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static FILE *open_stream(FileSystem *file_system, const char *path) {
  char resolved_path[PATH_MAX];
  const ModelPathStatus status = model_resolve_path(file_system->source, path, resolved_path);
  file_system->has_external_reference |= status == MODEL_PATH_OUTSIDE;
  const char *last_slash = strrchr(path, '/');
  if (status == MODEL_PATH_MISSING && !file_system->missing_name[0])
    (void)snprintf(file_system->missing_name, sizeof file_system->missing_name, "%s",
                   last_slash ? last_slash + 1 : path);
  if (status != MODEL_PATH_FOUND) return nullptr;
  /* Assimp tries several spellings of a path, and then a material library with the model's own name. */
  if (strcmp(resolved_path, file_system->model_path) != 0) {
    file_system->missing_name[0] = '\0';
    memcpy(file_system->library_path, resolved_path, strlen(resolved_path) + 1);
  }
  return fopen(resolved_path, "rb");
}

static struct aiFile *open_file(struct aiFileIO *file_io, const char *path, const char *) {
  FILE *stream = open_stream((FileSystem *)file_io->UserData, path);
  if (!stream) return nullptr;
  struct aiFile *file = malloc(sizeof *file);
  if (!file) {
    (void)fclose(stream);
    return nullptr;
  }
  *file = (struct aiFile){.ReadProc = read_file,
                          .TellProc = tell_file,
                          .FileSizeProc = get_file_size,
                          .SeekProc = seek_file,
                          .UserData = (aiUserData)stream};
  return file;
}

static void close_file(struct aiFileIO *, struct aiFile *file) {
  (void)fclose(get_stream(file));
  free(file);
}

/* Assimp reports any text without faces, including text in UTF-16, as a failed validation. */
static void report_import_error(const ModelSource *source, const char *path) {
  uint8_t first_bytes[2] = {};
  FILE *file = fopen(path, "rb");
  const bool has_byte_order_mark =
      file && fread(first_bytes, 1, 2, file) == 2 && first_bytes[0] >= 0xfe && first_bytes[1] >= 0xfe;
  if (file) (void)fclose(file);
  const char *message = aiGetErrorString();
  if (has_byte_order_mark)
    model_source_set_error(source, "the text is UTF-16; save it as UTF-8");
  else if (strstr(message, "mNumMeshes is 0") || strstr(message, "contains no faces"))
    model_source_set_error(source, "the model contains no faces, or is not in the format that its extension names");
  else
    model_source_set_error(source, "the model cannot be read (%s)", message);
}

const struct aiScene *assimp_import_file(ModelSource *source, const char *path, unsigned flags,
                                         char out_library_path[PATH_MAX]) {
  FileSystem file_system = {.source = source, .model_path = path, .library_path = out_library_path};
  struct aiFileIO file_io = {open_file, close_file, (aiUserData)&file_system};
  const struct aiScene *scene = aiImportFileEx(path, flags, &file_io);
  if (file_system.has_external_reference) {
    aiReleaseImport(scene);
    model_source_set_error(source, "the model refers to a file outside its directory");
    return nullptr;
  }
  if (!scene) report_import_error(source, path);
  if (file_system.missing_name[0])
    log_note("%s: %s is missing, so its materials are not used", source->path, file_system.missing_name);
  return scene;
}
