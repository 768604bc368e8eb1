/* Virtual calls */
#include <memory>

void kernel(void) {
    struct Shape {
        uint32_t side = 0;
        virtual uint32_t area() const = 0;
        virtual ~Shape() {}
    };
    struct Square : Shape {
        uint32_t area() const override {
            return side * side;
        }
    };
    struct Staircase : Shape {
        uint32_t area() const override {
            return side * (side + 1) / 2;
        }
    };
    std::unique_ptr<Shape> shapes[128];
    uint32_t twice = 0;
    for (auto &shape : shapes) {
        uint32_t side = 1 + random_below(1000), is_square = random_below(2);
        shape.reset(is_square ? static_cast<Shape *>(new Square) : new Staircase);
        shape->side = side;
        twice += side * (side + (is_square ? side : 1));
    }
    for (const auto &shape : shapes)
        twice -= 2 * shape->area();
    CHECK(twice == 0);
}
