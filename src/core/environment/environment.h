/* Positions the noise texture in the world, samples the environment on the CPU, and uploads its textures. */
#ifndef SWARD_CORE_ENVIRONMENT_ENVIRONMENT_H
#define SWARD_CORE_ENVIRONMENT_ENVIRONMENT_H

#include "core/environment/cloud_shadows.h"
#include "core/gpu/command_list.h"

SwardNoiseUniforms sw_compute_noise_uniforms(const SwParams *look, float detail_noise_size_m, SwardPoint eye);

/* Returns the environment and gust at the eye-relative position (`x_m`, `z_m`), on horizontal, unmasked and unedited
 * ground. It is the CPU's counterpart of sward_sample_noises() and sward_sample_gust() at mip level 0. */
SwardEnvironmentSample sw_sample_base_environment(const SwNoiseTexture *noise, const SwardFrameUniforms *frame,
                                                  double x_m, double z_m);

/* The same on a surface, and the counterpart of sward_sample_surface_triplanar(). `position` and the eye are relative
 * to the surface's origin. */
SwardEnvironmentSample sw_sample_triplanar_environment(const SwNoiseTexture *noise, const SwardFrameUniforms *frame,
                                                       const float position[3], const float normal[3], double eye_x_m,
                                                       double eye_z_m);

/* Recreates the noise texture from `noise`, which must stay unchanged until the commands have run. The noise starts at
 * mip level 1. Level 0 is for the cloud map, which is marked for upload. */
void sw_upload_noise_texture(const SwNoiseTexture *noise, SwClouds *clouds, SwCommandRecorder *commands);

/* Uploads the host's cloud map if it has changed. */
void sw_upload_cloud_map(SwClouds *clouds, SwCommandRecorder *commands);

#endif
