// Right only up to 65,535, past which the index wraps round.
__global__ void transpose(const float *inp, float *out, int width, int height) {
    __shared__ float tile[32][33];
    unsigned short left = blockIdx.x * 32;
    int top = blockIdx.y * 32;
    int lane = threadIdx.x;

    for (int r = threadIdx.y; r < 32; r += blockDim.y) {
        int x = left + lane, y = top + r;
        if (x < width && y < height) tile[r][lane] = inp[y * width + x];
    }
    __syncthreads();

    for (int c = threadIdx.y; c < 32; c += blockDim.y) {
        int x = left + c, y = top + lane;
        if (x < width && y < height) out[x * height + y] = tile[lane][c];
    }
}
