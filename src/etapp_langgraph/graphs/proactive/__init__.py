"""The proactive agent: one policy, which `build_graph("proactive")` and `ProactiveMiddleware` both follow."""
