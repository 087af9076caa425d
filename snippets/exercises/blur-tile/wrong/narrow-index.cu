// Right only up to 65,535, past which the index wraps round.
__global__ void blur(const float *inp, float *out, int width, int height) {
    extern __shared__ float tile[];  // blockDim.y + 2 rows of tile_width slots
    int tile_width = blockDim.x + 2;
    int left = blockIdx.x * blockDim.x;
    unsigned short top = blockIdx.y * blockDim.y;
    int tx = threadIdx.x, ty = threadIdx.y;

    for (int row = ty; row < blockDim.y + 2; row += blockDim.y) {
        for (int col = tx; col < tile_width; col += blockDim.x) {
            int x = min(max(left + col - 1, 0), width - 1);
            int y = min(max(top + row - 1, 0), height - 1);
            tile[row * tile_width + col] = inp[y * width + x];
        }
    }
    __syncthreads();
    if (left + tx >= width || top + ty >= height) return;

    float sum = 0;
    for (int dy = 0; dy < 3; dy++) {
        for (int dx = 0; dx < 3; dx++) sum += tile[(ty + dy) * tile_width + tx + dx];
    }
    out[(top + ty) * width + left + tx] = sum / 9;
}
