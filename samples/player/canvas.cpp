#include "player/canvas.hpp"

#include "common/png.hpp"

#include <mdlrt/loader/result.hpp>

#include <fmt/format.h>
#include <glad/gl.h>

namespace mdlrt::player {

Canvas::Canvas(int samples) {
    glGetIntegerv(GL_MAX_SAMPLES, &samples_);
    samples_ = samples > 1 ? std::min(samples_, samples) : 0;
    glGenFramebuffers(2, framebuffers_.data());
    glGenRenderbuffers(3, renderbuffers_.data());
}

Canvas::~Canvas() {
    glDeleteFramebuffers(2, framebuffers_.data());
    glDeleteRenderbuffers(3, renderbuffers_.data());
}

void Canvas::resize(glm::ivec2 size) {
    const auto attach = [&](Framebuffer framebuffer, GLuint renderbuffer, GLenum attachment, GLenum format) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[framebuffer]);
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, framebuffer == sampled ? samples_ : 0, format, size.x,
                                         size.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    };
    // sRGB lets the renderer blend in linear light. All else that is drawn or read here sees plain bytes.
    attach(merged, renderbuffers_[0], GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
    attach(sampled, renderbuffers_[1], GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
    attach(sampled, renderbuffers_[2], GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        throw Error{ErrorCode::limit_exceeded, "OpenGL", fmt::format("cannot draw {}x{} pixels", size.x, size.y)};
    size_ = size;
}

void Canvas::begin(glm::ivec2 size, const Rectangle& viewport, const glm::vec3& background) {
    if (size != size_) resize(size);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[sampled]);
    glClearColor(background.r, background.g, background.b, 1.0F);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glViewport(viewport.corner.x, viewport.corner.y, viewport.size.x, viewport.size.y);
}

void Canvas::copy(Framebuffer from, unsigned to) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers_[from]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, to);
}

void Canvas::resolve() const {
    copy(sampled, framebuffers_[merged]);
}

void Canvas::copy_to_window() const {
    copy(merged, 0);
}

std::vector<Canvas::Pixel> Canvas::read() const {
    std::vector<Pixel> pixels(static_cast<std::size_t>(size_.x) * size_.y);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers_[merged]);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size_.x, size_.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    return pixels;
}

std::vector<std::byte> Canvas::png() const {
    const std::vector<Pixel> pixels = read();
    return samples::encode_png(std::as_bytes(std::span{pixels}),
                               {.width = size_.x, .height = size_.y, .channels = sizeof(Pixel), .bottom_up = true});
}

}  // namespace mdlrt::player
