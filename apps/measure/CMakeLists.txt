add_executable(sward-measure main.c options.c contact_sheet.c)
target_link_libraries(sward-measure PRIVATE sward_offscreen sward::json)

# Linked as the benchmark is, so that it can be copied to another machine too.
set_target_properties(sward-measure PROPERTIES BUILD_RPATH $ORIGIN)
target_link_options(sward-measure PRIVATE $<TARGET_PROPERTY:sward-bench,LINK_OPTIONS>)
