# The tests start the sanitized program thousands of times. Linked like this, it touches about half
# as many pages to start and to look for leaks. The flags are GCC's, so no other CC gets them.

ifneq ($(findstring address,$(SANITIZE)),)
ifeq ($(origin CC),default)
$(BUILD)/kmsprite: private OWN_CFLAGS += -no-pie -static-libasan -static-libubsan
endif
endif
