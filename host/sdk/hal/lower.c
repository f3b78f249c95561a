/* The eSDK's lower layer of transfers. Here it lies on top of e_read and e_write. */
#include "host/sdk/hal/hal.h"

/* A register may be named from the first one. */
static e_off_t register_address(e_off_t address)
{
    return address >= 0 && address < E_REG_R0 ? address + E_REG_R0 : address;
}

ssize_t ee_read_buf(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t from_addr, void *buf,
                    size_t size)
{
    return e_read(dev, row, col, from_addr, buf, size);
}

ssize_t ee_write_buf(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t to_addr,
                     const void *buf, size_t size)
{
    return e_write(dev, row, col, to_addr, buf, size);
}

int ee_read_word(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t from_addr)
{
    int word = E_ERR;
    e_read(dev, row, col, from_addr, &word, sizeof word);
    return word;
}

ssize_t ee_write_word(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t to_addr, int data)
{
    return e_write(dev, row, col, to_addr, &data, sizeof data);
}

int ee_read_reg(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t from_addr)
{
    return ee_read_word(dev, row, col, register_address(from_addr));
}

ssize_t ee_write_reg(e_epiphany_t *dev, unsigned row, unsigned col, e_off_t to_addr, int data)
{
    return ee_write_word(dev, row, col, register_address(to_addr), data);
}

ssize_t ee_mread_buf(e_mem_t *mbuf, e_off_t from_addr, void *buf, size_t size)
{
    return e_read(mbuf, 0, 0, from_addr, buf, size);
}

ssize_t ee_mwrite_buf(e_mem_t *mbuf, e_off_t to_addr, const void *buf, size_t size)
{
    return e_write(mbuf, 0, 0, to_addr, buf, size);
}

__typeof__(ee_mread_buf) ee_mread __attribute__((alias("ee_mread_buf")));

__typeof__(ee_mwrite_buf) ee_mwrite __attribute__((alias("ee_mwrite_buf")));

int ee_mread_word(e_mem_t *mbuf, e_off_t from_addr)
{
    int word = E_ERR;
    ee_mread_buf(mbuf, from_addr, &word, sizeof word);
    return word;
}

ssize_t ee_mwrite_word(e_mem_t *mbuf, e_off_t to_addr, int data)
{
    return ee_mwrite_buf(mbuf, to_addr, &data, sizeof data);
}
