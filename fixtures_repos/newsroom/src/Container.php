<?php

class Container
{
    private array $services = [];

    public function boot(): void
    {
        $this->services['settings'] = new Settings();
        $this->services['mailler'] = new ArrayObject();
    }

    public function get(string $id): object
    {
        if (!isset($this->services[$id])) {
            throw new RuntimeException("Service \"$id\" is not registered");
        }
        return $this->services[$id];
    }
}
