__global__ void square_each(const int *inp, int *out, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    int value = inp[min(i, size - 1)];
    if (i < size) out[i] = value * value;
}
