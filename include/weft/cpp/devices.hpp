/* Part of weft.hpp: what this process can run on. */
#ifndef WEFT_CPP_DEVICES_HPP
#define WEFT_CPP_DEVICES_HPP

#include "array.hpp"

namespace weft
{

struct device_info {
    wf_backend backend;
    int index;
    std::string name; /* as context takes it: "cuda:0" */
    std::string model;
    int64_t memory_bytes;
};

inline std::vector<wf_backend> backends()
{
    std::vector<wf_backend> present;
    for (unsigned bit = 1, mask = wf_backend_mask(); bit <= mask; bit *= 2)
        if (mask & bit)
            present.push_back(static_cast<wf_backend>(bit));
    return present;
}

inline std::vector<device_info> devices()
{
    std::vector<device_info> present;
    for (const wf_backend each : backends())
        for (int at = 0; at < wf_device_count(each); at++)
            present.push_back({each, at, wf_backend_name(each) + (":" + std::to_string(at)),
                               wf_device_model(each, at), wf_device_memory(each, at)});
    return present;
}

/* Why a back end has no device, and what to install; empty if it has one. */
inline std::string why_missing(wf_backend backend)
{
    return wf_backend_check(backend) == WF_OK ? "" : wf_last_error();
}

inline std::string default_device()
{
    const char *name = wf_default_device();
    if (!name)
        throw error(WF_ERROR_UNAVAILABLE);
    return name;
}
inline void set_default_device(const std::string &device)
{
    check(wf_set_default_device(device.c_str()));
}

} // namespace weft

#endif
