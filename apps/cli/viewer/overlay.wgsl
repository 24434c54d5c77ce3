// Draws the text overlay as flat-coloured quads: glyph strokes and line backgrounds.

struct VertexOutput {
  @builtin(position) position: vec4f,
  @location(0) colour: vec4f,
}

// `edges` holds the quad's left, top, right and bottom in clip space.
@vertex fn overlay_vertex(@builtin(vertex_index) vertex_index: u32, @location(0) edges: vec4f,
                          @location(1) colour: vec4f) -> VertexOutput {
  let corner = vertex_index % 3u + vertex_index / 3u;
  let clip_position = select(edges.xy, edges.zw, vec2<bool>((corner & 1u) != 0u, corner > 1u));
  return VertexOutput(vec4f(clip_position, 0, 1), colour);
}

@fragment fn overlay_fragment(input: VertexOutput) -> @location(0) vec4f {
  return input.colour;
}
