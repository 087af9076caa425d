// Right only up to 65,535, past which the index wraps round.
__global__ void multiply(const float *a, const float *b, float *c,
                         int rows, int inner, int cols) {
    __shared__ float a_tile[32][32], b_tile[32][32];
    int side = blockDim.x;  // of a block, and of the part of each tile that it uses
    int tx = threadIdx.x, ty = threadIdx.y;
    int col = blockIdx.x * side + tx;
    unsigned short row = blockIdx.y * side + ty;

    float sum = 0;
    for (int start = 0; start < inner; start += side) {
        int a_col = start + tx, b_row = start + ty;
        a_tile[ty][tx] = row < rows && a_col < inner ? a[row * inner + a_col] : 0;
        b_tile[ty][tx] = b_row < inner && col < cols ? b[b_row * cols + col] : 0;
        __syncthreads();

        for (int k = 0; k < side; k++) sum += a_tile[ty][k] * b_tile[k][tx];
        __syncthreads();
    }
    if (row < rows && col < cols) c[row * cols + col] = sum;
}
