<?php

declare(strict_types=1);

namespace Api;

use Symfony\Component\EventDispatcher\EventSubscriberInterface;
use Symfony\Component\HttpFoundation\JsonResponse;
use Symfony\Component\HttpKernel\Event\ExceptionEvent;
use Symfony\Component\HttpKernel\Event\RequestEvent;
use Symfony\Component\HttpKernel\Event\ViewEvent;
use Symfony\Component\HttpKernel\Exception\UnauthorizedHttpException;
use Symfony\Component\HttpKernel\KernelEvents;

final class ApiSubscriber implements EventSubscriberInterface
{
    public function __construct(private readonly string $token)
    {
    }

    public static function getSubscribedEvents(): array
    {
        return [
            KernelEvents::REQUEST => 'authorise',
            KernelEvents::VIEW => 'encode',
            KernelEvents::EXCEPTION => 'explain',
        ];
    }

    public function authorise(RequestEvent $event): void
    {
        $request = $event->getRequest();
        if (!$request->isMethodSafe() && $request->headers->get('Authorization') !== "Bearer $this->token") {
            throw new UnauthorizedHttpException('Bearer', 'A token is needed.');
        }
    }

    public function encode(ViewEvent $event): void
    {
        $event->setResponse(new JsonResponse($event->getControllerResult()));
    }

    public function explain(ExceptionEvent $event): void
    {
        $event->setResponse(new JsonResponse(['error' => $event->getThrowable()->getMessage()]));
    }
}
