#pragma once

// Decoders of resource.k8s.io, in its v1 and beta forms.

#include "engine/objects.h"
#include "snapshot/decode_pod.h"

namespace stowage::snapshot {

engine::ResourceSlice DecodeResourceSlice(Field object, const DecodeContext& context);
engine::DeviceClass DecodeDeviceClass(Field object, const DecodeContext& context);
engine::DeviceTaintRule DecodeDeviceTaintRule(Field object, const DecodeContext& context);
engine::ResourceClaim DecodeResourceClaim(Field object, const DecodeContext& context);
engine::ResourceClaimTemplate DecodeResourceClaimTemplate(Field object,
                                                          const DecodeContext& context);

}  // namespace stowage::snapshot
