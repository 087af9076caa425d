__global__ void add_one(const float* inp, float* out, int size) {
    // Your code goes here.
}
