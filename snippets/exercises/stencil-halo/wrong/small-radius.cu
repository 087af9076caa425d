// weights has 2 * radius + 1 elements.
__global__ void stencil(const float *inp, const float *weights, float *out,
                        int size, int radius) {
    extern __shared__ float tile[];  // the launch gives it blockDim.x + 2 * radius slots
    int start = blockIdx.x * blockDim.x;
    int t = threadIdx.x;

    for (int slot = t; slot < blockDim.x + 2 * radius; slot += blockDim.x) {
        int from = start + slot - radius;
        tile[slot] = from >= 0 && from < size ? inp[from] : 0;
    }
    __syncthreads();

    float sum = 0;
    for (int k = 0; k <= min(2 * radius, 64); k++) sum += weights[k] * tile[t + k];
    if (start + t < size) out[start + t] = sum;
}
