//! Which OpenCL devices this machine has.

use anyhow::Result;
use opencl3::device::{
    CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, Device,
};
use opencl3::platform::get_platforms;

use crate::results::DeviceInfo;

#[derive(Clone)]
pub struct Found {
    pub(super) device: Device,
    pub name: String,
    pub platform: String,
    pub driver: String,
    pub is_gpu: bool,
    pub compute_units: usize,
    pub memory: usize,
    pub max_allocation: usize,
    pub max_work_group: usize,
    pub(super) rounds_division: bool,
    pub(super) is_nvidia: bool,
}

/// Without a loader or a platform there are none, and a platform that fails has none.
pub fn find_all() -> Vec<Found> {
    let platforms = get_platforms().unwrap_or_default().into_iter();
    let devices = platforms.flat_map(|platform| {
        let ids = platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default().into_iter();
        ids.map(move |id| Found::describe(Device::new(id), platform.name()?))
    });
    devices.flatten().collect()
}

impl Found {
    fn describe(device: Device, platform: String) -> Result<Self> {
        Ok(Found {
            name: device.name()?.trim().to_owned(),
            platform,
            driver: device.driver_version()?,
            is_gpu: device.dev_type()? & CL_DEVICE_TYPE_GPU != 0,
            compute_units: device.max_compute_units()? as usize,
            memory: device.global_mem_size()? as usize,
            max_allocation: device.max_mem_alloc_size()? as usize,
            max_work_group: device.max_work_group_size()?,
            rounds_division: device.single_fp_config()? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            is_nvidia: device.extensions()?.contains("cl_nv_compiler_options"),
            device,
        })
    }

    pub fn info(&self) -> DeviceInfo {
        let kind = if self.is_gpu { "gpu" } else { "opencl" };
        DeviceInfo { name: self.name.clone(), driver: self.driver.clone(), kind: kind.to_owned() }
    }
}
