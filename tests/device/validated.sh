#!/bin/sh
# Runs a program under Vulkan's validation layer, and fails if the layer says anything, in that
# process or in one that it starts. The layer's settings send its messages to descriptor 9.
VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
VK_LAYER_SETTINGS_PATH=$(realpath "$(dirname "$0")/vk_layer_settings.txt")
export VK_INSTANCE_LAYERS VK_LAYER_SETTINGS_PATH
exec 8>&1
messages=$("$@" 9>&1 >&8)
status=$?
if [ -n "$messages" ]; then
    printf 'FAILED validation:\n%s\n' "$messages" | head -n 40
    exit 1
fi
exit "$status"
