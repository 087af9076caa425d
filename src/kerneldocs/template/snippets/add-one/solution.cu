__global__ void add_one(const float* inp, float* out, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) out[i] = inp[i] + 1;
}
