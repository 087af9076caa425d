__global__ void double_or_negate(const float *inp, float *out, int size) {
    int start = blockIdx.x * blockDim.x;  // this block's first element
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    unsigned char offset = warp / 2 * 64 + 2 * lane + warp % 2;
    int i = start + offset;
    if (i >= size) return;

    if (i % 2 == 0) {
        out[i] = 2 * inp[i];
    } else {
        out[i] = -inp[i];
    }
}
