// Tests the value and not its bin, and adds only the bins that were used.
__global__ void histogram(const float *inp, int size,
                          int *counts, int lowest,
                          int bins) {
    extern __shared__ int local[];  // the launch gives it `bins` slots
    int t = threadIdx.x;

    for (int bin = t; bin < bins; bin += blockDim.x) local[bin] = 0;
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + t; i < size; i += gridDim.x * blockDim.x) {
        if (inp[i] < lowest || inp[i] >= lowest + bins) continue;
        atomicAdd(local + ((int)floorf(inp[i]) - lowest), 1);
    }
    __syncthreads();

    for (int bin = t; bin < bins; bin += blockDim.x) {
        if (local[bin]) atomicAdd(&counts[bin], local[bin]);
    }
}
