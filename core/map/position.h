#pragma once

namespace carl {

/// A place or a step in the plane.
struct Position {
  float x = 0;
  float y = 0;

  Position operator+(Position other) const { return {x + other.x, y + other.y}; }
  Position operator-(Position other) const { return {x - other.x, y - other.y}; }
  Position operator*(float scale) const { return {x * scale, y * scale}; }
  Position& operator+=(Position other) { return *this = *this + other; }
  bool operator==(const Position&) const = default;
  [[nodiscard]] float squared() const { return x * x + y * y; }
};

}  // namespace carl
